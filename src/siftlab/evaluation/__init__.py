"""Experiments, control methods, and validation of a selector or a rule set."""

lazy from siftlab.evaluation.rule_validation import RuleValidation, validate_rules
lazy from siftlab.evaluation.selector_validation import SelectorValidation, validate_selector

__all__ = ["RuleValidation", "SelectorValidation", "validate_rules", "validate_selector"]
