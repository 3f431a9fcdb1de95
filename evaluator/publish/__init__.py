"""What people read: comments, the Markdown standings, the site and exports."""
