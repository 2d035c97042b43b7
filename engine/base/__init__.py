"""What every job needs: settings, errors, jobs and resuming, and safe saving."""
