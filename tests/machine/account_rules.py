"""The rules that change accounts, groups and the graph. Each updates the model."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from accounts.erasure import ERASE_ACCOUNT
from accounts.models import Account
from core.jobs.outbox import run_next_slice
from core.models import Job
from ranking import affinity
from ranking.models import PartnerList
from tests.machine import strategies as some
from tests.machine.base import Machine
from tests.machine.model import GROUPS

actors = some.one_of("server", "admin", "admin", "group", "a")


class AccountRules(Machine):
    @rule(pair=some.follows | some.pairs)
    def follow(self, pair):
        model, (follower, followee) = self.model, pair
        refusal = 404 if not model.may_see_account(*pair) else 409 if pair in model.blocks else None
        refusal = 403 if follower in GROUPS else refusal
        if self.write(follower, "PUT", f"/v1/me/following/{followee}", refusal=refusal):
            if followee in model.private and pair not in model.follows:
                model.start_request(*pair)
            else:
                model.start_follow(*pair)

    @rule(pair=some.follows, by_followee=st.booleans())
    def end_follow(self, pair, by_followee):
        actor, other = reversed(pair) if by_followee else pair
        if self.write(actor, "DELETE", f"/v1/me/follow{'ers' if by_followee else 'ing'}/{other}"):
            self.model.end_follow(*pair)

    @rule(pair=some.follows, accept=some.mostly_true)
    def answer_request(self, pair, accept):
        model = self.model
        follower, followee = pair = next(iter(model.requests), pair)
        path = f"/v1/me/follow-requests/{follower}"
        refusal = None if pair in model.requests or pair in model.follows else 404
        if accept and self.write(followee, "PUT", path, refusal=refusal):
            model.start_follow(*pair)
        if not accept and self.write(followee, "DELETE", path):
            model.requests.discard(*pair)

    @rule(account=some.handles | some.groups, asker=some.people)
    def toggle_private(self, account, asker):
        self.model.private ^= {account}
        self.app.account(account, private=account in self.model.private)
        if account not in self.model.private:
            for follower in reversed(self.model.requests.sources(account)):
                self.model.start_follow(follower, account)
        elif asker != account:
            self.follow((asker, account))

    @rule(account=some.handles | some.groups)
    def toggle_discoverable(self, account):
        self.model.undiscoverable ^= {account}
        self.app.account(account, discoverable=account not in self.model.undiscoverable)

    @rule(pair=some.pairs, kind=some.one_of("blocks", "mutes"), on=some.mostly_true)
    def block_or_mute(self, pair, kind, on):
        relation = getattr(self.model, kind)
        actor, target = pair if on else next(iter(relation), pair)
        if self.write(actor, "PUT" if on else "DELETE", f"/v1/me/{kind}/{target}"):
            (relation.add if on else relation.discard)(actor, target)
            if on and kind == "blocks":
                self.model.end_follow(actor, target)
                self.model.end_follow(target, actor)

    @rule(membership=some.memberships)
    def ban(self, membership):
        self.block_or_mute(membership[::-1], "blocks", on=True)

    @rule(group=some.groups, posting=some.one_of("anyone", "members", "admins"))
    def set_posting(self, group, posting):
        self.model.posting[group] = posting
        self.app.account(group, posting=posting)

    def managing(self, group, by):
        """Return who manages the group for one call, and the refusal that they get."""
        model = self.model
        admin = next(iter(model.admins.sources(group)), None)
        actor = {"server": None, "admin": admin, "group": group}.get(by, by)
        if actor in (None, group):
            return actor, None
        if not model.may_see_account(actor, group):
            return actor, 404
        return actor, None if (actor, group) in model.admins else 403

    @rule(membership=some.memberships, by=actors, on=some.mostly_true)
    def set_admin(self, membership, by, on):
        model = self.model
        admin, group = membership if on else next(iter(model.admins), membership)
        actor, refusal = self.managing(group, by)
        if on and not refusal:
            is_hidden = actor and not model.may_see_account(actor, admin)
            refusal = 404 if is_hidden else 409 if model.either_blocks(admin, group) else None
        path = f"/v1/accounts/{group}/admins/{admin}"
        if self.write(actor, "PUT" if on else "DELETE", path, refusal=refusal):
            (model.admins.add if on else model.admins.discard)(admin, group)

    @rule(group=some.groups, by=actors, pick=some.indices)
    def remove_from_timeline(self, group, by, pick):
        post = self.pick(pick, self.model.on_timeline(group))
        actor, refusal = self.managing(group, by)
        if self.write(actor, "DELETE", f"/v1/accounts/{group}/posts/{post.id}", refusal=refusal):
            post.timelines = tuple(timeline for timeline in post.timelines if timeline != group)

    @rule(account=some.handles | some.groups)
    def toggle_suspension(self, account):
        account = next(iter(self.model.suspended), account)
        self.model.suspended ^= {account}
        self.app.suspend(account, account in self.model.suspended)

    @rule(account=some.handles)
    def erase_and_create_again(self, account):
        self.app.server.delete(f"/v1/accounts/{account}")
        self.create(account)
        self.erased(account)
        # Others' counts are right only once the erasure has run. No other job runs here.
        erasure = Job.objects.filter(kind=ERASE_ACCOUNT)
        while erasure.update(priority=-1):
            run_next_slice()
        erased = Account.objects.exclude(erased_at=None).values_list("id", flat=True)
        assert not PartnerList.objects.filter(accounts__overlap=list(erased)).exists()

    @rule()
    def find_similar_accounts(self):
        """Ranked feeds then use similarity, and must still hold the same posts."""
        affinity.refresh()
