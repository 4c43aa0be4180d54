from tests.stress.report import report
from tests.stress.run import Run


def test_a_short_storm_loses_leaks_and_misbills_nothing(tmp_path):
    run = Run(tmp_path, seconds=7, seed=1).perform()

    assert not run.complaints, report(run)
    assert {"killed job worker", "dead proxy", "store locked"} <= {fault.name for fault in run.faults}
    assert any(task["credits_used"] for tasks in run.results.values() for task in tasks)
