"""What a site's repeated structure says beyond the body: posts, entries, properties and parts."""
