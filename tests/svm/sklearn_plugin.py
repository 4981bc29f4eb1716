"""A pytest plugin that puts our estimators in the place of scikit-learn's, for its own tests."""

from sklearn import svm

import svmviz

for name in ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"):
    setattr(svm, name, getattr(svmviz, name))
