from smoothlab.dashboard.server import garbage


def test_a_full_class_is_searched_for_garbage_only_now_and_then(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(garbage, "monotonic", lambda: now[0])
    monkeypatch.setattr(garbage, "open_pages", pages := set(range(150)))
    searches, allowed = garbage._Searches(), []
    for now[0] in range(5, 300, 5):
        if searches.is_due():
            allowed.append(now[0])
    assert allowed == [120, 240]
    pages.clear()
    assert searches.is_due() and searches.is_due()
