from django.utils.deprecation import MiddlewareMixin


class ShopHeader(MiddlewareMixin):
    def process_response(self, request, response):
        response["X-Shop"] = "open"
        return response
