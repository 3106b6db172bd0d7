"""Posts: publishing, engagement, who may see them, and how they are shown."""
