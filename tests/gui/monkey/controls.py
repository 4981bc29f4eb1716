"""Actions on whichever controls are on show, so that a new one is tried without being listed."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QPushButton,
    QSlider,
    QWidget,
)

from tests.gui.user import LEFT

NUMBERS = ["0", "1", "2", "3", "-1", "0.5", "1/3", "25", "0.001", "1e-300", "1e300"]
TEXTS = [*NUMBERS, *NUMBERS, "", "nan", "inf", "1, 2", "tree", "clay", "2021-03-04", "<b>&", "=1+1"]
KINDS = (QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractItemView)


def is_usable(control):
    return control.isVisible() and control.isEnabled()


def fill_in(field, text):
    """As if it were pasted over the field's text, before Enter."""
    if is_usable(field):
        field.setFocus()
        field.selectAll()
        field.insert(text)
        QTest.keyClick(field, Qt.Key.Key_Return)


def press(control):
    if is_usable(control):
        control.click()


def choose_from(monkey, box):
    if box.count() and box.isEnabled():
        index = monkey.pick(range(box.count()), box.itemText)
        box.setCurrentIndex(index)
        box.activated.emit(index)


def choose_entry(monkey, menu):
    menu.aboutToShow.emit()
    entries = [each for each in menu.actions() if each.text() and is_usable(each)]
    menu.hide()
    if entries:
        entry = monkey.pick(entries, lambda each: each.text())
        submenus = [each for each in menu.findChildren(QMenu) if each.menuAction() is entry]
        if submenus:
            choose_entry(monkey, submenus[0])
        else:
            entry.trigger()


def click_within(monkey, widget):
    x, y = (monkey.random.randrange(max(side, 1)) for side in widget.size().toTuple())
    QTest.mouseClick(widget, LEFT, pos=QPoint(x, y))


def use_a_control_of(monkey, parent):
    children = parent.findChildren(QWidget)
    controls = [each for each in children if isinstance(each, KINDS) and is_usable(each)]
    if not controls:
        return
    control = monkey.pick(controls, lambda each: each.accessibleName() or type(each).__name__)
    if isinstance(control, QPushButton) and control.menu():
        choose_entry(monkey, control.menu())
    elif isinstance(control, QAbstractButton):
        control.click()
    elif isinstance(control, QComboBox):
        choose_from(monkey, control)
    elif isinstance(control, QLineEdit):
        fill_in(control, monkey.pick(TEXTS))
    elif isinstance(control, QSlider):
        control.setValue(monkey.pick(range(control.minimum(), control.maximum() + 1)))
    else:
        click_within(monkey, control.viewport())
    answer_popup(monkey)


def answer_popup(monkey):
    popup = QApplication.activePopupWidget()
    if isinstance(popup, QMenu):
        choose_entry(monkey, popup)
    elif popup:
        use_a_control_of(monkey, popup)
        popup.hide()


def open_dialogs(monkey):
    return [each for each in monkey.window.findChildren(QDialog) if each.isVisible()]


def close_dialogs(monkey):
    for dialog in open_dialogs(monkey):
        dialog.reject()
    monkey.window.activateWindow()


def any_control(monkey):
    use_a_control_of(monkey, monkey.window)
    close_dialogs(monkey)


def control_of_the_tab(monkey):
    use_a_control_of(
        monkey, monkey.window.tab_pane.tabs.get(monkey.document.view.tab, monkey.window.model)
    )
    close_dialogs(monkey)


WEIGHTS = {any_control: 6, control_of_the_tab: 6}
