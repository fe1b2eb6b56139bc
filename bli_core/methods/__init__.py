"""The methods: one module with one `Method` class each, and in `common` what several need."""
