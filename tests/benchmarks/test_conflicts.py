from tests.benchmarks import conflicts, same_day


def test_a_store_scores_the_same_as_notes_and_as_entries():
    texts = {"a": "We use Node 18.", "b": "We use Node 20.", "c": "Backups run nightly."}
    store = conflicts.Store(texts, {frozenset("ab"): "conflict"})
    assert conflicts.found_in(store, "notes") == conflicts.found_in(store, "entries") == store.labels


def test_an_unlisted_pair_or_the_wrong_kind_counts_against_precision():
    store = conflicts.Store({}, {frozenset("ab"): "conflict", frozenset("cd"): "duplicate"})
    found = dict.fromkeys(map(frozenset, ("ab", "cd", "ef", "gh")), "conflict")
    assert conflicts.precision_and_recall(conflicts.tally(store, found), "conflict") == (0.25, 1)


def test_real_records_that_agree_give_no_conflict(corpus):
    for folder in (corpus("adr") / "madr", corpus("adr") / "log4brains"):
        live, pairs = conflicts.pairs_in_folder(folder)
        assert live > 5 and [pair for pair in pairs if pair.verdict.kind == "conflict"] == []


def test_same_day_claims_are_ordered_where_the_data_decides_and_only_there():
    counts = same_day.measure(stores=1)
    for group in same_day.SPELLINGS:
        assert counts["memdesk", group, "right" if group in same_day.DECIDABLE else "abstained"] == 5
        assert counts["memdesk, cut to days", group, "abstained"] == 5
        assert counts["file position", group, "wrong"] > 0


def test_the_same_seed_gives_the_same_bytes():
    first, again, other = (same_day.memory_file(same_day.make_cases(seed)) for seed in (1, 1, 2))
    assert first == again != other
