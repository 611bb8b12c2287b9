"""The check language: values, their operations, the parser and the evaluator."""
