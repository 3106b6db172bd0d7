from tests.feeds.helpers import any_scorer, one_follower_per_slice, only_one_follower_is_small

__all__ = ["any_scorer", "one_follower_per_slice", "only_one_follower_is_small"]
