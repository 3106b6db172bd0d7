"""The kinds of file that can be imported."""

from feedsite.transfer.kinds.accounts import Accounts
from feedsite.transfer.kinds.base import Kind
from feedsite.transfer.kinds.follows import Follows
from feedsite.transfer.kinds.pairs import Admins, Blocks, Mutes, Requests
from feedsite.transfer.kinds.posts import Posts
from feedsite.transfer.kinds.reactions import Likes, Saves

KINDS: dict[str, type[Kind]] = {
    "accounts": Accounts,
    "follows": Follows,
    "requests": Requests,
    "admins": Admins,
    "blocks": Blocks,
    "mutes": Mutes,
    "posts": Posts,
    "likes": Likes,
    "saves": Saves,
}
