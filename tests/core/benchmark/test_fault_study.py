from app.core.benchmark import fault_study


def test_the_main_faults_are_caught_in_simulated_records_without_false_alarms():
    rates = fault_study.run(cases=10).set_index("fault")
    assert set(rates.data) == {"simulated"}
    assert rates.detected[["Plate falls at hour 30", "Plate reversed", "Probes swapped"]].min() >= 0.85
    assert rates.false_alarms["Any fault that gives fix"] == 0
