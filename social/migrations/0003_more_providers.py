from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("social", "0002_first_characters"),
    ]

    operations = [
        migrations.AlterField(
            model_name="character",
            name="provider",
            field=models.CharField(
                blank=True,
                choices=[
                    ("openai", "openai"),
                    ("gemini", "gemini"),
                    ("local", "local"),
                    ("anthropic", "anthropic"),
                    ("openrouter", "openrouter"),
                    ("ollama", "ollama"),
                    ("llamacpp", "llamacpp"),
                ],
                help_text="Words the replies. With none, they come from the phrase book.",
                max_length=20,
            ),
        ),
    ]
