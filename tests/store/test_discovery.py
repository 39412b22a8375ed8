import json
import os
import stat
from pathlib import Path

import pytest

from memdesk.store.files.claude import project_slug
from memdesk.store.files.places import user_settings_file
from memdesk.store.files.root import Root, remote_project
from memdesk.store.files.settings import load_settings
from tests.support import commit, git


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def texts(run, *args, **options):
    return sorted(memory["text"] for memory in run("list", "--json", *args, **options).json)


def test_a_project_finds_its_claude_folder_from_any_subfolder_or_work_tree(
    run, root, write, scratch, monkeypatch
):
    write(
        {"src/app.py": "", ".gitignore": ".claude\n", ".claude/agent-memory/qa/MEMORY.md": "- local agent\n"}
    )
    commit(root)
    put(scratch / "claude/projects" / project_slug(root) / "memory/MEMORY.md", "- main\n")
    put(scratch / "claude/projects/-other/memory/MEMORY.md", "- another project\n")
    put(scratch / "claude/agent-memory/reviewer/MEMORY.md", "- user agent\n")
    monkeypatch.chdir(root / "src")
    assert texts(run, at=None) == ["local agent", "main", "user agent"]
    assert "another project" in texts(run, "--all")
    added = run("add", "New", "--source", "guess", "--json").json
    assert added["path"].startswith(str(scratch / "claude/projects" / project_slug(root)))
    git(root, "worktree", "add", "-q", str(scratch / "linked"))
    assert "main" in texts(run, at=scratch / "linked")
    assert Root.at(scratch / "linked").project == f"path:{root}"


def test_projects_whose_paths_agree_in_200_characters_keep_their_own_folders(run, root, scratch):
    one, two, three = (root / ("x" * 200) / name for name in ("one", "two", "three"))
    for project in (one, two, three):
        project.mkdir(parents=True)
    for project in (one, two):
        put(scratch / "claude/projects" / project_slug(project) / "memory/MEMORY.md", f"- {project.name}\n")
    assert [texts(run, at=project) for project in (one, two)] == [["one"], ["two"]]
    assert run("list", at=three).code == 2


def test_a_slug_is_composed_first_and_a_long_one_ends_in_claude_codes_hash():
    assert project_slug(Path("/srv/cafe\u0301")) == "-srv-caf-"
    assert project_slug(Path("/" + "a" * 220)) == "-" + "a" * 199 + "-7upm6p"


def test_a_relative_memory_directory_is_ignored_with_a_warning(run, root, write, scratch):
    write({".claude/settings.json": '{"autoMemoryDirectory": "notes"}', "notes/a.md": "not memory"})
    put(scratch / "claude/projects" / project_slug(root) / "memory/MEMORY.md", "- main\n")
    assert texts(run) == ["main"]
    assert "must be an absolute path" in run("list").err


def test_a_linked_work_tree_obeys_the_local_settings_of_its_main_checkout(run, root, write, scratch):
    commit(root)
    git(root, "worktree", "add", "-q", str(scratch / "linked"))
    write({".claude/settings.local.json": '{"autoMemoryDirectory": "~/moved"}'})
    put(scratch / "home/moved/MEMORY.md", "- moved\n")
    assert "memdesk trust" in run("list", at=scratch / "linked").err
    run("trust", scratch / "home/moved")
    assert texts(run, at=scratch / "linked") == ["moved"]


def test_a_project_outside_git_opens_its_own_index_and_claude_codes(run, root, write, scratch):
    write({"MEMORY.md": "- own\n"})
    put(scratch / "claude/projects" / project_slug(root) / "memory/MEMORY.md", "- main\n")
    assert texts(run) == ["main", "own"]


def test_naming_a_project_does_not_make_its_documentation_a_vault(run, root, write, monkeypatch):
    write({"memory/MEMORY.md": "- entry\n", "docs/a.md": "---\ntitle: A\n---\npage"})
    commit(root)
    monkeypatch.chdir(root)
    assert texts(run, at=".") == texts(run, at=None) == ["entry"]
    write({".obsidian/app.json": "{}"})
    assert texts(run) == ["entry", "page"]


@pytest.mark.parametrize("target", ["nowhere.md", "gone.md"])
def test_a_broken_or_looping_symlink_among_memory_is_named_and_hides_nothing(run, root, write, target):
    write({"memory/MEMORY.md": "- entry\n", "docs/a.md": ""})
    (root / "memory/gone.md").symlink_to(target)
    (root / "docs/other.md").symlink_to("nowhere.md")
    assert texts(run) == ["entry"]
    assert run("list").err == "memdesk: memory/gone.md: the symlink leads nowhere; mend or remove it\n"


def test_the_folder_can_be_renamed_or_moved_by_the_user(run, scratch, monkeypatch):
    put(scratch / "claude/projects/shop/memory/note.md", "renamed, with no index")
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "shop")
    assert texts(run) == ["renamed, with no index"]
    put(scratch / "home/moved/MEMORY.md", "- moved\n")
    put(scratch / "claude/settings.json", '{"autoMemoryDirectory": "~/moved"}')
    assert texts(run) == ["moved"]


@pytest.mark.parametrize("way", ["paths", "autoMemoryDirectory", "symlink"])
def test_a_project_cannot_open_a_folder_outside_it_unasked(run, root, write, scratch, way):
    outside = scratch / "outside"
    put(outside / "MEMORY.md", "- outside\n")
    write({"m/MEMORY.md": "- inside\n"})
    if way == "symlink":
        (root / "link").symlink_to(outside)
    elif way == "paths":
        write({".memdesk.toml": 'paths = ["../outside"]'})
    else:
        write({".claude/settings.json": json.dumps({way: str(outside)})})
    assert texts(run) == ["inside"]
    assert f"{outside} lies outside the project" in run("list").err
    run("trust", outside)
    assert texts(run) == ["inside", "outside"]


def test_at_the_top_of_a_work_tree_an_index_takes_only_what_is_memory(run, root, write):
    header = "---\nname: a\ntype: user\n---\n"
    write({"MEMORY.md": "- [a](docs/a.md)\n- [c](CLAUDE.md)\n", "docs/a.md": "linked", "docs/b.md": "no"})
    write({"README.md": "no", "b.md": header + "beside", "memory/c.md": "below", "CLAUDE.md": header + "no"})
    commit(root)
    assert texts(run) == ["below", "beside", "linked"]


def test_dependency_folders_and_symlink_loops_are_not_walked(run, root, write):
    write({f"{folder}/MEMORY.md": f"- {folder}\n" for folder in ("m", "node_modules/x", "env", "build")})
    write({"env/pyvenv.cfg": "", "m/build/topic.md": "topic"})
    (root / "m/loop").symlink_to(root)
    os.mkfifo(root / "m/pipe.md")
    assert texts(run) == ["m", "topic"]


def test_a_path_may_name_one_file(run, root, write):
    write({"MEMORY.md": "- entry\n", "a.md": "a", "b.md": "b"})
    assert texts(run, at=root / "a.md") == ["a"]
    assert texts(run, at=root / "MEMORY.md") == ["a", "b", "entry"]


def test_a_vault_must_be_named(run, root, write, monkeypatch):
    write({"wiki/a.md": "---\ntitle: a\n---\na"})
    monkeypatch.chdir(root)
    assert run("list", at=None).code == 2
    write({".memdesk.toml": 'paths = ["wiki"]'})
    assert texts(run, at=None) == ["a"]


def test_with_nothing_found_the_message_says_where_it_looked(run, root):
    outcome = run("list")
    assert outcome.code == 2
    assert all(words in outcome.err for words in (str(root), project_slug(root), "memdesk demo"))


def test_all_offers_every_project_and_niahere(run, scratch):
    put(scratch / "claude/projects/-a/memory/MEMORY.md", "- a\n")
    put(scratch / "home/.niahere/self/staging.md", "# Memory Staging\n")
    offered = [project["path"] for project in run("--all", "--json", at=None).json]
    assert offered == [str(scratch / "claude/projects/-a/memory"), str(scratch / "home/.niahere/self")]


@pytest.mark.parametrize(
    "url",
    [
        "git@example.org:team/shop.git",
        "https://user:p@ss@Example.org/team/shop/",
        "ssh://git@example.org:2222/team/shop.git",
        "https://example.org/team/shop.git?token=x",
    ],
)
def test_every_spelling_of_a_remote_is_one_project_without_credentials(url):
    assert remote_project(url) == "repo:example.org/team/shop"


def test_upstream_names_the_project_before_origin_and_a_local_remote_does_not(root):
    commit(root)
    git(root, "remote", "add", "origin", "/srv/shop")
    assert Root.at(root).project == f"path:{root}"
    git(root, "remote", "set-url", "origin", "git@example.org:me/shop")
    git(root, "remote", "add", "upstream", "git@example.org:team/shop")
    assert Root.at(root).project == "repo:example.org/team/shop"


def test_only_the_user_may_turn_on_retention_and_a_bad_setting_is_named(root, write):
    write({".memdesk.toml": '\ufeffretention_days = 1\nstale_days = 5\ntimezone = "Mars"\ncolour = 1\n'})
    settings = load_settings(root)
    assert (settings.retention_days, settings.stale_days, settings.zone) == (None, 5, None)
    assert len(settings.warnings) == 3
    put(user_settings_file(), "retention_days = 30")
    assert load_settings(root).retention_days == 30


def test_the_store_is_readable_by_its_user_only(run, write, scratch):
    write({"MEMORY.md": "- one\n"})
    run("scan")
    made = [scratch / "store", scratch / "store/cache", *(scratch / "store").rglob("*.db")]
    assert [stat.S_IMODE(path.stat().st_mode) for path in made] == [0o700, 0o700, 0o600, 0o600]


PAGE = "# Memory\n\nThe cache holds 64 MB.\n\nSee [setup](setup.md).\n"


@pytest.mark.parametrize(
    ("folder", "text", "taken"),
    [
        ("docs", PAGE, ""),
        ("handbook", PAGE + "\n## See also\n\n- [Setup](setup.md)\n- [API](api.md)\n", ""),
        ("docs/memory", "The cache holds 64 MB.\n", ""),
        ("docs", "- We chose Postgres.\n- We squash.\n", "MEMORY"),
        (".github", PAGE, "MEMORY"),
        ("docs", "# Index\n\n- [Setup](setup.md): how to start\n", "MEMORY api setup"),
        (".claude/memory", PAGE, "MEMORY api setup"),
    ],
)
def test_a_manuals_page_named_memory_does_not_make_its_folder_memory(ws, write, folder, text, taken):
    write({f"{folder}/{name}.md": "A page.\n" for name in ("setup", "api")})
    write({f"{folder}/MEMORY.md": text, "pyproject.toml": ""})
    assert sorted(ws.discovery.files()) == [f"{folder}/{name}.md" for name in taken.split()]


def test_an_index_of_a_few_among_many_pages_takes_only_those_unless_it_is_named(run, root, write):
    write({f"docs/{n}.md": f"page {n}" for n in range(9)} | {"docs/MEMORY.md": "- [First](1.md)\n"})
    assert texts(run) == ["page 1"]
    assert len(texts(run, at=root / "docs")) == 9
