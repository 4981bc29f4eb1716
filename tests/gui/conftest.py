import pytest

from svmviz.analysis.warm_up import warm_up
from tests.gui.user import User


@pytest.fixture(scope="session", autouse=True)
def compiled():
    warm_up()


@pytest.fixture
def user(qtbot):
    user = User(qtbot)
    yield user
    user.leave()
