from collections import Counter

from helpers.answering import answer_together


def test_each_answer_counts_once_although_a_worker_is_killed_among_them(tmp_path, store_url):
    # The connections take most of the time, so one store has a smaller class at the same pace.
    size = 300 if store_url.startswith("sqlite") else 60
    outcome = answer_together(tmp_path, store_url, size, seconds=size / 75, kills=True)
    assert outcome.sent_again > 0
    assert outcome.confirmed_by_killed > 0
    assert outcome.stored == Counter(range(size))
    assert outcome.counted == size
