from benchmarks.soak import soak


def test_eight_sessions_keep_every_promise_while_the_worker_dies_and_the_model_misbehaves(tmp_path):
    report = soak(tmp_path, calls=300, seed=1)
    assert report.broken == {}
    assert report.counts["calls"] >= 250
    for happened in (
        "worker kills",
        "handoffs",
        "reviewed calls that ran",
        "contained calls that ran",
        "model faults: nonsense",
    ):
        assert report.counts[happened], report.counts
    assert 0 < report.late.bundle < 5e6
    assert report.late.worker < 80e6  # Only the long form runs long enough to show that it is flat.
