"""Settings, the `callboard` command and the runtime that joins the apps."""
