"""Makes the shop's database and static files, with a few products and many customers."""

import shutil
import sys
from decimal import Decimal

import django

django.setup()

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.management import call_command
from oscar.apps.address.models import Country
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.partner.models import Partner, StockRecord

customer_count, password = int(sys.argv[1]), sys.argv[2]

call_command("migrate", verbosity=0)
call_command("collectstatic", interactive=False, verbosity=0)
settings.MEDIA_ROOT.mkdir()
shutil.copy(settings.STATIC_ROOT / "oscar/img/image_not_found.jpg", settings.MEDIA_ROOT)

Country.objects.create(
    iso_3166_1_a2="GB", printable_name="United Kingdom", is_shipping_country=True
)
kitchenware = ProductClass.objects.create(name="Kitchenware")
warehouse = Partner.objects.create(name="Warehouse")
for title, price in [("Teapot", "24.00"), ("Kettle", "39.50"), ("Mug", "8.00")]:
    product = Product.objects.create(title=title, product_class=kitchenware)
    StockRecord.objects.create(
        product=product,
        partner=warehouse,
        partner_sku=title,
        price=Decimal(price),
        num_in_stock=1_000_000,
    )
call_command("rebuild_index", interactive=False, verbosity=0)

# Hashing a password is slow on purpose, so the customers share one hash.
hashed = make_password(password)
User.objects.bulk_create(
    User(username=f"customer{number}", email=f"customer{number}@shop.example", password=hashed)
    for number in range(1, customer_count + 1)
)
