from django import forms

from catalog.models import Product


class ProductForm(forms.ModelForm):
    class Meta:
        model = Product
        fields = ("name", "cents")

    def clean_cents(self):
        if self.cleaned_data["cents"] <= 0:
            raise forms.ValidationError("Nothing is free.")
        return self.cleaned_data["cents"]
