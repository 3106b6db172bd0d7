"""What the console shows of a post or an account, on whichever screen it appears."""

from typing import Any

from moderation import queries, search
from moderation.admin.screen import EXCERPT
from moderation.models import ModeratedAccount, ModeratedPost


def post_context(post: ModeratedPost) -> dict[str, Any]:
    parent = search.all_posts().filter(id=post.reply_to_id or post.repost_of_id or 0).first()
    return {"post": post, "parent": parent}


def account_context(account: ModeratedAccount) -> dict[str, Any]:
    return {
        "account": account,
        "record": queries.record_of(account.id),
        "history": queries.page(EXCERPT, queries.log().filter(account=account)).items,
    }
