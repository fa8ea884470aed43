from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("planner", "0002_saved_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="preferredmodel",
            name="of_default_provider",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="preferredmodel",
            name="provider",
            field=models.CharField(
                choices=[
                    ("openai", "openai"),
                    ("gemini", "gemini"),
                    ("local", "local"),
                    ("anthropic", "anthropic"),
                    ("openrouter", "openrouter"),
                    ("ollama", "ollama"),
                    ("llamacpp", "llamacpp"),
                ],
                max_length=16,
            ),
        ),
    ]
