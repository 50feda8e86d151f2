"""What has changed between two versions of a watched document."""
