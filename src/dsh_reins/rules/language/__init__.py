"""The local pass: what a message says, judged by the grammar of English and Chinese and by no model."""
