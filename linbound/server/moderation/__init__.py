"""Reports, sanctions, roles and the administration of accounts."""
