import importlib

import pytest

from siftlab.pipeline import code_digest


def compute_digests(directory, import_paths, **sources):
    for name, source in sources.items():
        (directory / f"{name}.py").write_text(source)
    importlib.invalidate_caches()
    for function in (code_digest._parse_module, code_digest._locate_module, code_digest.compute_code_digest):
        function.cache_clear()
    return [code_digest.compute_code_digest(path) for path in import_paths]


def test_digest_follows_imports_and_ignores_siblings_and_comments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    package, paths = tmp_path / "user_package", ["user_package.A", "user_package.B"]
    package.mkdir()
    sources = {"a": "from . import kernel\nA = 1", "b": "B = 1", "kernel": '"One."\nK = 1'}
    original = compute_digests(
        package, paths, __init__="from .a import A\nfrom user_package.b import B", **sources
    )
    assert compute_digests(package, paths, kernel='"Other."\nK = 1  # comment') == original
    edited = compute_digests(package, paths, kernel="K = 2")
    assert (edited[0] == original[0], edited[1] == original[1]) == (False, True)


@pytest.mark.parametrize("module", ["path_helper", "namespace.path_helper"])
def test_digest_follows_imports_through_the_python_path(module, tmp_path, monkeypatch):
    library = tmp_path / "library"
    helper_directory = library.joinpath(*module.split(".")[:-1])
    helper_directory.mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(library)
    (tmp_path / "user_method.py").write_text(f"lazy from {module} import K")
    digests = [
        compute_digests(helper_directory, ["user_method.M"], path_helper=f"K = {value}") for value in (1, 2)
    ]
    assert digests[0] != digests[1]


def test_experiment_does_not_depend_on_other_methods_or_on_the_report():
    def list_modules(study, estimator):
        paths = ["siftlab.pipeline.jobs.experiment", f"siftlab.studies.{study}.design", estimator]
        return {file.stem for path in paths for file in code_digest.find_dependencies(path)[0]}

    fuzzy_modules = list_modules("fuzzy", "siftlab.fuzzy.FIE")
    assert {"fie", "evaluators"} <= fuzzy_modules
    assert not fuzzy_modules & {"kfcmi", "frfs", "mlknn", "figures", "tables"}
    assert not list_modules("streaming", "siftlab.multilabel.LLSF") & {
        "glocal",
        "mcls",
        "streaming",
        "figures",
    }
