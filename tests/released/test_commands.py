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
    assert sorted({*RELEASED["json"][command]} - {*commands.shape(result)}) == [], result
