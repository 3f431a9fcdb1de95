"""What things are called on GitHub."""

ENVIRONMENT = "season-eval"
SECRET = "SEASON_SECRET"

ENTRY_WORKFLOW = "season-entry.yml"
ADMIN_WORKFLOW = "season-admin.yml"
SITE_WORKFLOW = "season-site.yml"
AUDIT_WORKFLOW = "season-audit.yml"

SCORED_LABEL = "scored"
REFUSED_LABEL = "refused"

BOT_ID = 41898282
BOT_LOGIN = "github-actions[bot]"
