"""A digest of the code behind an import path, so that an edit reruns only the jobs that import it."""

import ast
import functools
import hashlib
import importlib.metadata
import importlib.util
import sys
from dataclasses import dataclass
from pathlib import Path

NUMERICAL_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "numba")

_SIFTLAB_ROOT = Path(__file__).resolve().parents[2]
_INSTALL_DIRECTORIES = {"site-packages", "dist-packages"}


@dataclass(frozen=True)
class _ParsedModule:
    digest: str  # of the syntax tree without docstrings
    imports: list[tuple[str, str]]  # the local name and the import path, which may be relative


@functools.cache
def compute_code_digest(*import_paths: str) -> str:
    """Hash the modules that define `import_paths` and their transitive imports, without importing any.

    An installed library contributes its version. Comments, docstrings and formatting are ignored.
    """
    parts = {_get_version(library) for library in NUMERICAL_LIBRARIES}
    for import_path in import_paths:
        files, packages = find_dependencies(import_path.replace(":", "."))
        parts.update(_parse_module(file).digest for file in files)
        for package in packages:
            parts.update(map(_get_version, _map_packages_to_distributions().get(package, [])))
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:16]


def find_dependencies(import_path: str) -> tuple[set[Path], set[str]]:
    """Return the editable source files that `import_path` depends on, and the installed packages.

    Of siftlab's modules only the imports of siftlab are followed; NUMERICAL_LIBRARIES covers the rest.
    """
    files, installed_packages, visited = set(), set(), set()
    pending = [import_path]
    while pending:
        name = pending.pop()
        if name in visited:
            continue
        visited.add(name)
        location = _locate_module(name)
        if location is None:
            installed_packages.add(_get_top_package(name))
            continue
        file, module_name = location
        imports = _parse_module(file).imports
        is_package = file.stem == "__init__"
        attribute = _get_top_package(name.removeprefix(module_name).lstrip("."))
        # A name that a package re-exports does not depend on the package's other modules.
        targets = [target for local_name, target in imports if is_package and local_name == attribute]
        if not targets:
            files.add(file)
            targets = [target for _, target in imports]
        package = module_name if is_package else module_name.rpartition(".")[0]
        for target in targets:
            if target.startswith(".") and not package:
                continue  # an invalid relative import, which the job reports
            absolute_target = importlib.util.resolve_name(target, package)
            if _get_top_package(name) != "siftlab" or _get_top_package(absolute_target) == "siftlab":
                pending.append(absolute_target)
    return files, installed_packages - sys.stdlib_module_names


def _get_top_package(name: str) -> str:
    return name.partition(".")[0]


@functools.cache
def _get_version(distribution: str) -> str:
    return f"{distribution} {importlib.metadata.version(distribution)}"


_map_packages_to_distributions = functools.cache(importlib.metadata.packages_distributions)


def _list_source_roots(package: str) -> list[Path]:
    """Return the directories from which a worker may import `package`, unless it is installed."""
    if package == "siftlab":
        return [_SIFTLAB_ROOT]
    roots = [Path.cwd()]
    if package not in sys.stdlib_module_names and (spec := importlib.util.find_spec(package)):
        locations = spec.submodule_search_locations or ([spec.origin] if spec.origin else [])
        roots += [Path(path).parent for path in locations if not _INSTALL_DIRECTORIES & set(Path(path).parts)]
    return roots


@functools.cache
def _locate_module(name: str) -> tuple[Path, str] | None:
    """Return the file and the name of the longest prefix of `name` that is an editable module."""
    roots = _list_source_roots(_get_top_package(name))
    while name:
        for root in roots:
            stem = root.joinpath(*name.split("."))
            for file in (stem / "__init__.py", stem.with_suffix(".py")):
                if file.is_file():
                    return file, name
        name = name.rpartition(".")[0]
    return None


@functools.cache
def _parse_module(file: Path) -> _ParsedModule:
    source = file.read_bytes()
    try:
        tree = ast.parse(source)
    except SyntaxError:  # the job reports it, as a failure of the method
        return _ParsedModule(hashlib.sha256(source).hexdigest(), [])
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [(alias.asname or alias.name, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
            imports += [(alias.asname or alias.name, prefix + alias.name) for alias in node.names]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return _ParsedModule(hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports)
