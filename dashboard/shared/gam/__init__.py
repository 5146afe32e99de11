"""Settings, views and sentences for the labs that fit an additive model."""
