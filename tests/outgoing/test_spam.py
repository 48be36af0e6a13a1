"""Our mail as Debian's SpamAssassin scores it, offline, when it comes unsigned from a free mailbox."""

import re
import subprocess

import pytest

from ketchup_pbem.config.schema import Service
from ketchup_pbem.outgoing import Renderer
from tests.support.letters import write
from tests.support.machine import need

FREE_MAILBOX = Renderer(Service(address="ketchup.club@gmail.com", host_name="Hal"))
# Offline, the mail has passed no server of Gmail's. The plus address in Reply-To is how a reply finds its game.
NOT_OURS = {"FORGED_GMAIL_RCVD", "FREEMAIL_REPLYTO"}


@pytest.mark.parametrize("title", ["first turn", "turn", "result", "invitation", "settings"])
def test_no_cause_of_ours_earns_a_spam_point(drafts, title, tmp_path):
    command = [need("spamassassin", "spamassassin"), "--local", "--test-mode", "--nocreate-prefs"]
    raw = write(drafts[title], renderer=FREE_MAILBOX).raw
    report = subprocess.run(command, input=raw, capture_output=True, check=True, env={"HOME": str(tmp_path)}).stdout
    scores = {rule: float(points) for points, rule in re.findall(r"(?m)^ ?(-?\d+\.\d) ([A-Z]\w+)", report.decode())}
    assert scores and sum(points for rule, points in scores.items() if rule not in NOT_OURS) <= 0.1, scores
    assert sum(scores.values()) <= 2, scores
