import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def patients(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "id": [f"{i:04d}" for i in range(240)],
            "age": [f"{age}.50" for age in rng.integers(20, 80, 240)],
            "=1+1": rng.choice(["</script>", "=2+2"], 240),
            "noise": rng.normal(size=240).round(2),
        }
    )
    table["old"] = (table.age.astype(float) > 50).astype(int)
    table["sick"] = np.where(table.old & (table["=1+1"] == "=2+2"), "Yes", "No")
    table.to_csv("patients.csv", index=False)
    return table
