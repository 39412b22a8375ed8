from graphlib import TopologicalSorter

import grimp


def test_no_file_is_in_an_import_circle_counting_late_imports_and_those_for_types(monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath / "src")
    graph = grimp.build_graph("memdesk", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "memdesk.store.writing.writer" in imports["memdesk.store.writing.parts"]
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)
