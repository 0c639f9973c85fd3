import pytest
from lsprotocol import types

from tests.cli.sandbox import NO_SIGMA, READING, SENSOR, USER, WALK
from tests.server.editing import Tab

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def tab(client, project):
    tabs = []

    def open_tab(name):
        tabs.append(Tab(client, name if ":" in name else (project.root / name).as_uri()))
        return tabs[-1]

    yield open_tab
    for each in tabs:
        each.close()


async def test_diagnostics_follow_the_unsaved_text_with_the_trace(project, tab):
    project.write({"sensor.py": SENSOR, "user.py": ""})
    user = tab("user.py")
    (found,) = await user.type(USER)
    assert (found.code, found.severity, str(found.range)) == ("UNC001", types.DiagnosticSeverity.Warning, "3:3-3:8")
    first = found.related_information[0].location
    assert (first.uri, first.range.start.line) == ((project.root / "sensor.py").as_uri(), 1)
    assert await user.type("x = 1\n") == []


async def test_the_rewrite_is_that_of_the_command_line_in_utf_16(project, tab):
    text = f"{READING}print('😀😀', 'fast' if speed > 4 else 'slow')\n"
    walk = tab("walk.py")
    (found,) = await walk.type(text)
    assert str(found.range) == "1:24-1:33"
    assert await walk.pick("Rewrite") == []
    assert walk.text == project.run("fix", "-", stdin=text).out


@pytest.mark.parametrize(
    ("title", "before", "after"),
    [
        ("Declare", NO_SIGMA, "gps.get_speed()  # uncertlint: sigma=...\n"),
        ("Mark", NO_SIGMA, "gps.get_speed()  # uncertlint: exact\n"),
        ("Choose α = 0.1", WALK, "go()  # uncertlint: alpha=0.1\n"),
        ("Choose the cautious", READING + "if speed > 4: raise Stop\n", "Stop  # uncertlint: alpha=0.1\n"),
        ("Ignore", WALK.rstrip(), "go()  # uncertlint: ignore[UNC001]"),
        ("Ignore", WALK[:-1] + "  # uncertlint: alpha=0.8\r\n", "# uncertlint: alpha=0.8; ignore[UNC001]\r\n"),
        (
            "Ignore",
            READING + "if speed > 4 and \\\n x == '''a\nb''':\n    go()\n",
            "b''':  # uncertlint: ignore[UNC001]\n",
        ),
    ],
)
async def test_quick_fixes_that_add_a_comment(tab, title, before, after):
    walk = tab("walk.py")
    await walk.type(before)
    left = await walk.pick(title)
    assert after in walk.text
    assert bool(left) == title.startswith(("Declare", "Choose"))


async def test_nothing_is_offered_on_save(client, tab):
    walk = tab("walk.py")
    await walk.type(WALK)
    assert {action.kind for action in await walk.actions()} == {"quickfix"}
    assert not await walk.actions(only=["source.fixAll"])


async def test_half_typed_code_keeps_its_findings_but_offers_no_edits(tab):
    walk = tab("walk.py")
    await walk.type(WALK)
    (found,) = await walk.type("def f(\n" + WALK)
    assert found.range.start.line == 2
    assert not await walk.actions()
    for end in range(0, len(WALK) + 1, 4):
        await walk.type(WALK[:end])
    assert len(await walk.type(WALK)) == 1


async def test_an_edit_updates_the_other_open_files(project, tab):
    project.write({"sensor.py": SENSOR, "user.py": USER})
    user = tab("user.py")
    assert len(await user.type(USER)) == 1
    await tab("sensor.py").type("def sample():\n    return 3\n")
    assert await user.published() == []


async def test_settings_are_reloaded(client, project, tab):
    walk = tab("walk.py")
    assert len(await walk.type(WALK)) == 1
    project.configure("alpah = 1")
    change = types.FileEvent((project.root / "pyproject.toml").as_uri(), types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    assert await walk.published() == []
    assert "did you mean `alpha`?" in client.messages[-1].message
    project.configure("alpha = 0.8")
    await walk.type(WALK)
    await walk.pick("Rewrite")
    assert ".pr(0.8)" in walk.text


async def test_an_excluded_file_gets_nothing(project, tab):
    project.configure('exclude = ["gen"]')
    generated = tab("gen/walk.py")
    assert await generated.type(WALK) == []
    assert not await generated.actions()


async def test_a_buffer_with_no_file_is_checked_and_cleared(tab):
    untitled = tab("untitled:Untitled-1")
    assert len(await untitled.type(WALK)) == 1
    untitled.close()
    assert await untitled.published() == []


async def test_edits_by_range_count_lines_as_the_protocol_does(client, tab):
    walk = tab("walk.py")
    await walk.type(f"\f# \u2028\r\n{READING}print('😀', speed > 4)")
    change = types.TextDocumentContentChangePartial(types.Range(types.Position(2, 12), types.Position(2, 12)), "2 * ")
    name = types.VersionedTextDocumentIdentifier(2, walk.uri)
    client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
    (found,) = await walk.published()
    assert str(found.range) == "2:12-2:25"


async def test_what_is_quick_to_find_is_published_first_and_the_rest_follows(project, tab):
    links = "".join(f"def f{n}():\n    return f{n - 1}()\n" for n in range(1, 2000))
    project.write({"chain.py": f"def f0():\n    {READING}    return speed\n{links}"})
    walk = tab("walk.py")
    far = "from chain import f1999\nif f1999() > 1: go()\n"
    assert len(await walk.type(far)) == 1

    def rows(diagnostics):
        return sorted(each.range.start.line for each in diagnostics)

    assert rows(await walk.type(f"\n{far}if f1999() > 2: go()\n{WALK}")) == [2, 5]
    assert rows(await walk.published()) == [2, 3, 5]
    for count in range(5):
        walk.send("\n" * count + WALK)
    assert await walk.pick("Rewrite") == []
