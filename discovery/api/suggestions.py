"""Accounts to follow."""

from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.auth import ENGAGE, READ
from core.http.responses import no_content
from core.http.schema import PAGING, add_example
from core.http.views import Page
from discovery.api.base import DISCOVERY, TURNED_OFF, DiscoveryView, Served
from discovery.suggestions import actions, queries
from discovery.suggestions.rules import Reason
from social import profiles
from social.api import KIND, kind_in


class Suggestion(profiles.Profile):
    """A profile, and why it is suggested. The reason names no other account."""

    reason: Reason


class SuggestionPage(Page[Suggestion]):
    pass


add_example(SuggestionPage, {"items": [profiles.EXAMPLE | {"reason": "popular"}], "next": None})


class SuggestionsView(DiscoveryView):
    @DISCOVERY.describe(
        "list_suggestions",
        READ,
        refuses=TURNED_OFF,
        returns=SuggestionPage,
        parameters=[*PAGING, KIND],
    )
    def get(self, request: Request) -> Response:
        """List accounts to follow, the best first."""
        served = self.position(Served) or Served(kind=kind_in(self.query))
        found, following = self.page_after(
            served,
            lambda limit: queries.read(
                self.account, kind=served.kind, skipped=set(served.ids), limit=limit
            ),
        )
        items = [Suggestion(**asdict(one.profile), reason=one.reason) for one in found]
        return Response(Page(items, following))


class SuggestionView(DiscoveryView):
    @DISCOVERY.describe("dismiss_suggestion", ENGAGE, refuses=TURNED_OFF)
    def delete(self, request: Request, handle: str) -> Response:
        """Never suggest an account again."""
        if target := accounts.find(handle):
            actions.dismiss(account=self.account, target=target)
        return no_content()
