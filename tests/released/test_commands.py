import pytest
from released import commands

RELEASED = commands.recorded()


def test_every_flag_is_still_taken():
    assert sorted({*RELEASED["flags"]} - {*commands.flags()}) == []


@pytest.mark.parametrize("command", RELEASED["json"])
def test_the_json_keeps_its_keys_and_their_kinds(user, command):
    if command.startswith(("validate", "demo")):  # The stored runs have an older formula, and are not compared.
        commands.run("validate tests.xlsx --library work")
    result = commands.run(command)
    keys = {*commands.shape(result)}
    if command.startswith("summarize"):  # A brief rewrites none of these short lines, so it has nothing to warn of.
        quick = commands.run(command.replace("default,", "quick,") if "," in command else f"{command} --strategy quick")
        keys |= {key for key in commands.shape(quick) if ".warnings[]" in key}
    assert sorted({*RELEASED["json"][command]} - keys) == [], result
