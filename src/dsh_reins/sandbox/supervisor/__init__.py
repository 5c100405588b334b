"""The process that starts one sandboxed command and rules on its connections for as long as it runs.

It is no part of the worker, so a job outlives a worker's restart. It uses the standard library alone.
"""
