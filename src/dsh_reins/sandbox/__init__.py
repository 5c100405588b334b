"""The tight sandbox: a plan for each confined call, which the OS enforces."""
