from django.core.management.base import BaseCommand

from catalog.models import Product


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("--level", type=int, default=10)

    def handle(self, *args, level, **options):
        Product.objects.update(stock=level)
