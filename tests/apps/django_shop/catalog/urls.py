from django.urls import path

from catalog import views

urlpatterns = [path("", views.ProductList.as_view()), path("count/", views.count)]
