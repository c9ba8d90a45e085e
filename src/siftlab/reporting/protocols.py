"""The display name of each evaluation protocol, by its name in the config and the CSV files."""

PROTOCOL_LABELS = {"nested": "leak-free", "paper": "optimistic", "holdout": "single split"}


def describe_protocol(protocol: str) -> str:
    """Return the line by which a table or figure states its protocol. "both" denotes a comparison."""
    if protocol == "both":
        return "Protocols: optimistic and leak-free"
    return f"Protocol: {PROTOCOL_LABELS.get(protocol, protocol)}"
