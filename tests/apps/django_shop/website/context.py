from django.conf import settings


def branding(request):
    return {"shop_name": settings.SHOP_NAME}
