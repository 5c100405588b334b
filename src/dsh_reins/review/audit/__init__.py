"""The record of decisions, its history and its replay."""
