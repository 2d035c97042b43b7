import asyncio
import os
import sys
from types import SimpleNamespace

import pytest
from mcp import Client, StdioServerParameters
from support.libraries import HARBOUR, sample_folder, write_text

import citewell
from citewell.engine.cli.main import main
from citewell.engine.server import tools
from citewell.engine.server.offer import Offer
from citewell.engine.server.tools import build_tools


@pytest.fixture
def call(scripted, tmp_path):
    """Gives a tool's data, or the text of its error."""
    citewell.add(sample_folder(tmp_path / "docs"), library="harbour")

    async def calling(tool, arguments):
        async with Client(build_tools(Offer(citewell.Settings(), libraries=["harbour"]))) as client:
            result = await client.call_tool(tool, arguments)
        return result.content[0].text if result.is_error else result.structured_content

    return lambda tool, **arguments: asyncio.run(calling(tool, arguments))


def test_listing_reading_and_asking(call, scripted):
    documents = [{"file": "dārzi.txt", "pages": 1}, {"file": "harbour.pdf", "pages": 3}]
    assert call("list_libraries") == {"libraries": [{"name": "harbour", "documents": documents}]}
    assert call("read_page", file="harbour.pdf", page=2)["text"] == HARBOUR[1]
    scripted.reply = lambda request: "14 euros"
    answer = call("ask", question="How much does a ferry ticket cost?", library="harbour")
    assert (answer["answer"], answer["sources"][0]["quote"]) == ("14 euros", "A ticket costs 14 euros.")


def test_mistakes_name_the_cure_and_no_other_file_is_read(call, tmp_path):
    outside = write_text(tmp_path / "outside.txt", "Private.")
    assert "is not in this library" in call("read_page", file=str(outside))
    assert "Its last is page 3" in call("read_page", file="harbour.pdf", page=0)
    assert "served: harbour" in call("search", query="ferry", library="other")

    twin = write_text(tmp_path / "copy" / "dārzi.txt", "Cits teksts.")
    citewell.add(twin, library="harbour")
    assert str(twin) in call("read_page", file="dārzi.txt")
    assert call("read_page", file=str(twin))["text"] == "Cits teksts."


def test_a_table_can_be_queried_but_not_changed(call, tmp_path):
    fares = write_text(tmp_path / "fares.csv", "Route,Passengers\nKolka,120\nRoja,80\nMērsrags,45\n")
    citewell.add(fares, library="harbour")
    (table,) = call("list_tables")["tables"]
    assert "SELECT" in call("query_tables", sql=f"DELETE FROM {table['name']}")
    result = call("query_tables", sql=f"SELECT sum({table['columns'][1]['name']}) FROM {table['name']}")
    assert (result["rows"], result["sources"][0]["file"]) == ([[245]], "fares.csv")


def test_only_the_libraries_that_were_named_are_offered(call, cli, tmp_path, monkeypatch):
    for name in ("payroll", "minutes"):
        citewell.add(write_text(tmp_path / f"{name}.txt", f"The {name} are private."), library=name)
    assert "served: harbour." in call("search", query="private", library="payroll")

    status, output, _ = cli("mcp")
    assert status == 2 and "--library NAME" in output["error"] and "harbour, minutes, payroll" in output["error"]
    assert "needs a name" in cli("mcp", "--library", "")[1]["error"]

    offered = []
    monkeypatch.setattr(
        tools, "build_tools", lambda offer: SimpleNamespace(run=lambda _: offered.extend(offer.names()))
    )
    assert main(["mcp", "--library", "harbour", "--library", "Minutes"]) == 0
    assert offered == ["harbour", "minutes"]


def test_the_command_speaks_over_stdio(tmp_path):
    arguments = ["-m", "citewell", "mcp", "--docs", str(sample_folder(tmp_path)), "--set", "keyword_weight=1"]

    async def session():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ})) as client:
            return (await client.list_tools()).tools, await client.call_tool("search", {"query": "noliktavā"})

    listed, found = asyncio.run(session())
    assert all(tool.annotations.read_only_hint for tool in listed)
    assert {tool.name for tool in listed} == {
        "list_libraries",
        "search",
        "read_page",
        "ask",
        "list_tables",
        "query_tables",
    }
    assert found.structured_content["hits"][0]["file"] == "dārzi.txt"
