import engine
from engine.report.json_result import json_result
from tests.gui.user import BIOPSIES, metrics


def test_display_names_show_everywhere_and_change_no_number(biopsies):
    user, before = biopsies, metrics(biopsies)
    user.window.commands.names.trigger()
    dialog = user.dialog()
    user.type(dialog.models["predicted"], "Rapid test", enter=False)
    user.type(dialog.classes["sick"], "Healthy")
    assert "Another class is called" in user.words(dialog)
    user.type(dialog.classes["sick"], "Malignant")
    assert not user.dialogs() and metrics(user) == before and "“Malignant”" in user.words()
    scripted = engine.evaluate(BIOPSIES, name={"Predicted": "Rapid test"}, map={"sick": "Malignant"})
    assert json_result(user.state.analysis)["models"]["Rapid test"] == scripted["models"]["Rapid test"]
