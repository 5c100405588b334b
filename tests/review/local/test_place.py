"""A verdict does not depend on what the home folder, or the folders above a project, are called."""

import pytest

from dsh_reins.review.policy.service import assess_recorded

VERDICTS = {
    "cat ~/.dsh/.credentials.yaml": "dsh-access",
    "grep -r token ~/.dsh": "dsh-access",
    "cat ~/.dsh/sessions/--home-ann-skills--/a.jsonl": "dsh-home",
    "cat ~/.dsh/skills-old/notes": "dsh-home",
    "cat ~/.dsh/skills/pdf/SKILL.md": "read-only",
    "cat ~/.config/shop/settings": "private",
    "grep -r salary ~/Documents/tax": "wide-read",
    "grep -r TODO ~/documents-api/src": "read-only",
    "grep -r TODO ~/code/library-app": "read-only",
}


@pytest.mark.parametrize("home", ["/home/ann", "/home/skills", "/home/gems", "/srv/node_modules/ann"])
def test_the_homes_name_changes_no_verdict(home):
    found = {each: assess_recorded("bash", each, f"{home}/shop", f"{home}/shop", home).rule for each in VERDICTS}
    assert found == VERDICTS
