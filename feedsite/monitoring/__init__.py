"""What operators watch: `/metrics`, and the dashboard in the admin."""
