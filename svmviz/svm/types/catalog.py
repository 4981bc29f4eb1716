"""Every type of model. A new one is a file in this folder, and a line here."""

from svmviz.svm.types.base import ModelType
from svmviz.svm.types.c_svc import C_SVC
from svmviz.svm.types.logistic import LOGISTIC
from svmviz.svm.types.nu_svc import NU_SVC
from svmviz.svm.types.one_class import ONE_CLASS
from svmviz.svm.types.perceptron import PERCEPTRON
from svmviz.svm.types.svr import EPSILON_SVR, NU_SVR

_LISTED: list[ModelType] = [
    C_SVC,
    NU_SVC,
    ONE_CLASS,
    EPSILON_SVR,
    NU_SVR,
    LOGISTIC,
    PERCEPTRON,
]
TYPES = {kind.name: kind for kind in _LISTED}
