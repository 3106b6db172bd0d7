"""Which of the model's posts are in a home feed, and under a tag."""

from datetime import timedelta


def sources(model, viewer, post):
    """Return the timelines that bring a post to the viewer's feed. One's own needs none."""
    if post.author == viewer:
        return {viewer}
    return {
        timeline
        for timeline in model.open_timelines(viewer, post)
        if (viewer, timeline) in model.follows and (viewer, timeline) not in model.mutes
    }


def _is_unwanted(model, viewer, post):
    return (viewer, post) in model.hidden or (viewer, post.author) in model.mutes


def feed(model, viewer, *, types=None, aggregate_key=None):
    """Return the feed's posts, newest first, each with the posts of its aggregate or None."""
    passing = [
        post
        for post in model.live(reply_to=None)
        if (types is None or post.type in types.split(","))
        and sources(model, viewer, post)
        and model.may_see(viewer, post)
        and not _is_unwanted(model, viewer, post)
        and not _is_unwanted(model, viewer, post.subject)
    ]
    if aggregate_key:
        return {post: None for post in reversed(passing) if post.key == aggregate_key}
    items, aggregates, previous = {}, {}, {}
    for post in passing:
        earlier, previous[post.subject] = previous.get(post.subject), post
        if post.key:
            members = aggregates.setdefault((post.key, post.time.date()), [])
            members.append(post)
            items[members[0]] = members
        elif not (earlier and post.time - earlier.time < timedelta(hours=24)):
            items[post] = None
    return dict(reversed(items.items()))


def findable(model, viewer):
    """Return the posts that discovery may bring up, newest first."""

    def is_wanted(account):
        return (viewer, account) not in model.mutes and (
            account not in model.undiscoverable or model.is_self_or_follower(viewer, account)
        )

    def is_found(post):
        if post.author == viewer:
            return True
        if post.repost_of:
            return is_wanted(post.author) and is_found(post.repost_of)
        # A reply is left out with its thread only if that is in groups.
        if post.reply_to and not post.first.was_in_group:
            return is_wanted(post.author)
        timelines = model.open_timelines(viewer, post.first)
        return is_wanted(post.author) and any(map(is_wanted, timelines))

    return [
        post
        for post in model.visible(viewer, reversed(model.live()))
        if (viewer, post) not in model.hidden and is_found(post)
    ]


def tagged(model, viewer, tag):
    posts = findable(model, viewer)
    return [post for post in posts if tag.casefold() in map(str.casefold, post.tags)]
